package dev.asobi.sample.admin;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiClientFactory;
import dev.asobi.spring.security.AsobiTokenIntrospector;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.security.authorization.AuthorizationDecision;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.CsrfConfigurer;
import org.springframework.security.core.Authentication;
import org.springframework.security.web.SecurityFilterChain;

/** Any player may claim a quest, but only the shepherd, who is the service's own player, may define one. */
@Configuration(proxyBeanMethods = false)
class AdminSecurity {

    @Bean
    SecurityFilterChain adminRoutes(HttpSecurity http, AsobiClientFactory clients, AsobiClient shepherd) {
        return http.securityMatcher("/admin/**")
                .oauth2ResourceServer((server) ->
                        server.opaqueToken((token) -> token.introspector(new AsobiTokenIntrospector(clients))))
                .authorizeHttpRequests((routes) -> routes.requestMatchers("/admin/claims")
                        .authenticated()
                        .anyRequest()
                        .access((caller, request) -> new AuthorizationDecision(isPlayerOf(shepherd, caller.get()))))
                // No cookie signs anyone in.
                .csrf(CsrfConfigurer::disable)
                .build();
    }

    private static boolean isPlayerOf(AsobiClient client, Authentication caller) {
        return client.account()
                .signIn()
                .filter((signIn) -> signIn.playerId().equals(caller.getName()))
                .isPresent();
    }
}
