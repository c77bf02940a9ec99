package dev.asobi.spring.auth;

/**
 * Who signed in. The constructor may gain parameters in any release.
 *
 * @param playerId the player's id
 * @param username the player's name, which the server invents for a guest
 * @param guest whether the account is a guest's
 * @param created whether the latest sign-in created the account
 */
public record SignIn(String playerId, String username, boolean guest, boolean created) {}
