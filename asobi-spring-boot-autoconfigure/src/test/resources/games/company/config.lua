-- Modes that tell a fleet more, or less, about who is in them.
guest_auth = true
return {
    party = "party.lua", trio = "trio.lua", foggy = "foggy.lua", blind = "blind.lua", gated = "gated.lua",
    glade = "glade.lua", camp = "camp.lua",
    ranked = "ranked.lua", duel = "duel.lua",
}
