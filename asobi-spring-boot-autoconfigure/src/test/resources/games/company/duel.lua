-- A pair, matched by skill.
match_size = 2
max_players = 2
strategy = "skill_based"

require("endless")()
