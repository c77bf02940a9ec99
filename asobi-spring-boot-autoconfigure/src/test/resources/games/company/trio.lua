-- A listed quick-play match that starts with three of its five seats taken.
match_size = 3
max_players = 5
quick_play = true
listed = true

require("endless")()
