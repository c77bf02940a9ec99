-- Four players through the matchmaker, unlisted.
match_size = 4
max_players = 4

require("endless")()
