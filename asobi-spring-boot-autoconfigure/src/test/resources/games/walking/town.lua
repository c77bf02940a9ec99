require("world")(require("rules").town)
