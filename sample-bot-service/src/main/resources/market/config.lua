guest_auth = true
return { market = "market.lua" }
