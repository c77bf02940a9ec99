merchant:
  # Or ollama, or openai for any server with OpenAI's API. Both call Ollama on this machine, unless merchant.url is set.
  provider: scripted
  model: llama3.2
  api-key: none

asobi:
  embedded.game: classpath:market
  join.world: market
  fleets:
    wolves.size: 0
    sheep.size: 0
    merchants:
      size: 1
      secret: ${fleet.secret}
      join.world: market
