package dev.asobi.sample;

import dev.asobi.spring.client.AsobiClientFactory;
import dev.asobi.spring.security.AsobiTokenIntrospector;
import org.springframework.context.annotation.Bean;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.web.SecurityFilterChain;

/** Quoted by docs/extensions-and-http.md. Only this module has Spring Security's configuration classes. */
class SecurityExample {

    @Bean
    SecurityFilterChain playerRoutes(HttpSecurity http, AsobiClientFactory clients) {
        return http.oauth2ResourceServer((server) ->
                        server.opaqueToken((token) -> token.introspector(new AsobiTokenIntrospector(clients))))
                .authorizeHttpRequests((routes) -> routes.anyRequest().authenticated())
                .build();
    }
}
