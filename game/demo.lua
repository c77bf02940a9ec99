-- Two players for a minute, through the matchmaker.
match_size = 2
max_players = 2

-- The embedded server sets match_duration_ms when a test gives it a matchDuration.
require("field")(800, 600, match_duration_ms or 60000)
