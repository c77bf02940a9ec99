return { keep = "keep.lua" }
