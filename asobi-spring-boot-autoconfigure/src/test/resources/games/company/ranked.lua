-- The party, matched by skill.
require("party")

strategy = "skill_based"
