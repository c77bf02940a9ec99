-- The glade, but it holds a dropped player's seat for a minute and resumes it.
require("glade")

player_ttl_ms = 60000
