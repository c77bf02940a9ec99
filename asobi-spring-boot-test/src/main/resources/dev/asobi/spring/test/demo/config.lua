return { demo = "demo.lua", party = "party.lua", meadow = "meadow.lua" }
