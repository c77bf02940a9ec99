return { hills = "hills.lua" }
