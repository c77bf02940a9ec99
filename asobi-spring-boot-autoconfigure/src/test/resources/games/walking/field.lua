require("world")(require("rules").field)
