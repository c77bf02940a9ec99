package dev.asobi.spring.security.internal;

import dev.asobi.spring.ops.AsobiOperatorProvider;
import org.jspecify.annotations.Nullable;
import org.springframework.security.authentication.AuthenticationTrustResolverImpl;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;

/** Names the current thread's principal as the operator, unless it is anonymous. */
public final class PrincipalOperator implements AsobiOperatorProvider {

    @Override
    public @Nullable String operator() {
        Authentication authentication = SecurityContextHolder.getContext().getAuthentication();
        return (authentication != null && new AuthenticationTrustResolverImpl().isAuthenticated(authentication))
                ? authentication.getName()
                : null;
    }
}
