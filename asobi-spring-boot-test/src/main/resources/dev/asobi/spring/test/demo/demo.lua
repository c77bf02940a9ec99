-- Two players for a minute, through the matchmaker.
match_size = 2
max_players = 2

require("field")(800, 600, 60000)
