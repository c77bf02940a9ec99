/**
 * Servers to test against: {@link dev.asobi.spring.test.EmbeddedAsobiServer}, an in-process stand-in that needs no
 * Docker, and {@code AsobiContainer}, which runs the real one.
 *
 * <p>A server from {@code EmbeddedAsobiServer.builder()} listens on the loopback address, and has no ops secret unless you give it one. In virtual time it has no port, so only clients on its clock can reach it. Jackson writes every payload and result that a test gives the server, with snake_case property names.
 *
 * <p>The embedded server follows Asobi 0.97. Asobi's examples {@code world-walkers} and {@code world-spawns}, and the
 * modes of {@code sdk_demo_backend}, play on it unchanged. These are its known differences from the real server, whose
 * Lua engine is Luerl:
 *
 * <ul>
 *   <li>The routes for friends, groups, tournaments, votes, app-store receipts, worlds, matches and matchmaker tickets,
 *       and the ops routes for features, matches, tournaments and purging guests. Real: served. Embedded: answer 404
 *       with the code {@code embedded.not_served}, until they are stubbed.
 *   <li>Extensions. Real: served, if installed. Embedded: only as the test supplies them.
 *   <li>Scores. Real: stored every 30 seconds, so the ops routes lag and a crash loses the latest. Embedded: stored at
 *       once.
 *   <li>A player's export. Real: also has tokens, identities, statistics, matches, votes and extensions. Embedded:
 *       leaves those out.
 *   <li>Global and group chat channels. Real: open by configuration or membership. Embedded: closed, until
 *       {@code allowChannel} opens them.
 *   <li>Sign-in by OAuth. Real: checked with the provider. Embedded: the token itself is the identity. One that starts
 *       with {@code invalid} is refused, and so is a Steam token that is not hexadecimal.
 *   <li>Terrain. Real: comes from the provider that a script names. Embedded: only as the test supplies it.
 *   <li>A missing required callback, or a Lua bot's script that does not load. Real: an error at each call; the bot
 *       falls back to chasing. Embedded: fails at start.
 *   <li>A callback's work and memory. Real: counted by Erlang, and it is also stopped after 50 ms to 5 s by the
 *       clock. Embedded: estimated, so a script near a limit can pass on one and fail on the other. A callback that
 *       was stopped for its work gets a hundredth as much from then on.
 *   <li>What Asobi does not limit. Embedded: {@code handle_input} gets ten times a tick's work, five times its memory
 *       and 100,000 nested calls. A string can have 40 MB, and a script can hold about 128 MiB.
 *   <li>Floats. The last digit can differ for a function of {@code math}, and for an integer beyond 64 bits that
 *       becomes a float.
 *   <li>What depends on Erlang's memory: the number in {@code tostring} of a table or function, their order as keys,
 *       and the order of {@code game.spatial}'s results among more than 32 entities, which here follows the seed.
 *   <li>A function, a cycle or broken UTF-8 in {@code game.send}. Real: closes the socket, or sends {@code "nil"}.
 *       Embedded: a script error.
 *   <li>An entity's field named {@code id} or {@code op}. Real: sent as a duplicate key. Embedded: left out.
 *   <li>Changed scripts. Real: reloaded while running. Embedded: reloaded under {@code asobi.embedded.game},
 *       where new matches and worlds also get the last version that loaded. A test reads them once.
 *   <li>{@code persistent} worlds. Real: zones are stored in the database. Embedded: an unloaded zone is kept until
 *       the server stops.
 *   <li>Zones. Real: tick in parallel, so their frames interleave. Embedded: tick in turn, in a fixed order.
 *   <li>{@code world.list} and {@code match.list}. Real: up to half a second old. Embedded: current.
 *   <li>{@code game.log}, {@code game.zone.apply}. Real: limited in rate and in size. Embedded: {@code game.log} is
 *       not limited, and an effect can have any size.
 *   <li>The cookie {@code session_id}. Real: set by any reply. Embedded: set by the socket's handshake.
 * </ul>
 */
@NullMarked
package dev.asobi.spring.test;

import org.jspecify.annotations.NullMarked;
