package dev.asobi.spring.security;

import dev.asobi.spring.auth.internal.TokenOwners;
import dev.asobi.spring.client.AsobiClientFactory;
import dev.asobi.spring.protocol.AsobiException;
import java.util.List;
import java.util.Map;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.http.HttpStatus;
import org.springframework.security.oauth2.core.OAuth2AuthenticatedPrincipal;
import org.springframework.security.oauth2.core.OAuth2AuthenticationException;
import org.springframework.security.oauth2.core.OAuth2ErrorCodes;
import org.springframework.security.oauth2.server.resource.BearerTokenError;
import org.springframework.security.oauth2.server.resource.introspection.BadOpaqueTokenException;
import org.springframework.security.oauth2.server.resource.introspection.OAuth2IntrospectionAuthenticatedPrincipal;
import org.springframework.security.oauth2.server.resource.introspection.OpaqueTokenIntrospector;
import org.springframework.util.Assert;

/**
 * Lets a Spring Security resource server accept players' access tokens. The principal's name, and its {@code sub}, is the
 * player's id. It has no authorities.
 *
 * <p>It is never a bean unless you make it one, since that could let every player into an application's other routes.
 *
 * <p>A bad token gets 401. If the server cannot be reached, the answer is 503, so that no game discards a good token
 * in an outage.
 */
public final class AsobiTokenIntrospector implements OpaqueTokenIntrospector {

    /**
     * Spring Security answers with this error's status. An {@code OAuth2IntrospectionException} would leave the filter
     * chain instead, and the container's forward to {@code /error} would then be refused with 401.
     */
    private static final BearerTokenError UNAVAILABLE = new BearerTokenError(
            OAuth2ErrorCodes.TEMPORARILY_UNAVAILABLE,
            HttpStatus.SERVICE_UNAVAILABLE,
            "The game server could not check the token",
            null);

    private static final Log logger = LogFactory.getLog(AsobiTokenIntrospector.class);

    private final AsobiClientFactory clients;

    /**
     * Creates an introspector.
     *
     * @param clients the factory of the server whose players to accept
     */
    public AsobiTokenIntrospector(AsobiClientFactory clients) {
        Assert.notNull(clients, "The client factory must not be null");
        this.clients = clients;
    }

    /**
     * {@return the token's player}
     *
     * @throws BadOpaqueTokenException if the token is bad
     * @throws OAuth2AuthenticationException with a {@link BearerTokenError} of status 503, if the server could not say
     */
    @Override
    public OAuth2AuthenticatedPrincipal introspect(String token) {
        try {
            String playerId = this.clients.identify(token);
            return new OAuth2IntrospectionAuthenticatedPrincipal(playerId, Map.of("sub", playerId), List.of());
        } catch (AsobiException ex) {
            if (ex.code().equals(TokenOwners.INVALID_TOKEN)) {
                throw new BadOpaqueTokenException("The token is not valid", ex);
            }
            logger.warn("The Asobi server could not check a token: " + ex.getMessage());
            throw new OAuth2AuthenticationException(UNAVAILABLE, ex);
        }
    }
}
