-- Four players for a minute and a half, through the matchmaker.
match_size = 4
max_players = 4

require("field")(1200, 900, match_duration_ms or 90000)
