-- Games for the tests of walking.
guest_auth = true
return { town = "town.lua", field = "field.lua", maze = "maze.lua" }
