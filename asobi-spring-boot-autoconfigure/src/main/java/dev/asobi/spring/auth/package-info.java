/**
 * The ways to sign in, and where tokens and guest devices are kept.
 *
 * <p>The server does not say how long its access tokens last. The starter assumes the server's default of 60 minutes,
 * so set {@code asobi.token-lifetime} if yours differs.
 *
 * <ul>
 *   <li>The client refreshes in the background, at a random point between 50% and 80% of the lifetime. It counts the
 *       age of stored tokens from when they were issued. Sign-ins that someone is waiting for go first.
 *   <li>If the server refuses an access token, the client refreshes at once. Concurrent callers share that one
 *       refresh.
 *   <li>If the server refuses the refresh, the client signs in again. After a 429, a 5xx or a timeout, it keeps its
 *       tokens.
 *   <li>A disconnected client stops refreshing until it next needs a token.
 * </ul>
 *
 * <p>A sign-in that is refused for its rate, with 429, waits for another turn and logs no warning. If the server is
 * unreachable or answers with a 5xx, a client that is connecting tries again as {@code asobi.reconnect} says. An HTTP
 * call that needed the token throws the failure instead. A server whose database is down refuses good credentials too,
 * so the client checks its {@code /health} after a refusal, and treats {@code database_unavailable} as it does a 5xx.
 *
 * <p>The server limits how fast one address can sign in, and a server with its default limits admits about one
 * registration a second. All the clients of an application therefore take turns under {@code asobi.limits.logins} and
 * {@code asobi.limits.registrations}, and the application's own client goes first. A client that waits holds no
 * thread, and at most 16 sign-in calls run at a time.
 *
 * <p>A large fleet of new accounts takes minutes to register. With a token store, its next start needs no sign-in at
 * all.
 */
@NullMarked
package dev.asobi.spring.auth;

import org.jspecify.annotations.NullMarked;
