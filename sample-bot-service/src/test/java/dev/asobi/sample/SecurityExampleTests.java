package dev.asobi.sample;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.autoconfigure.AsobiAutoConfiguration;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.security.autoconfigure.web.servlet.SecurityFilterAutoConfiguration;
import org.springframework.boot.test.context.TestConfiguration;
import org.springframework.boot.tomcat.autoconfigure.servlet.TomcatServletWebServerAutoConfiguration;
import org.springframework.boot.webmvc.autoconfigure.DispatcherServletAutoConfiguration;
import org.springframework.boot.webmvc.autoconfigure.WebMvcAutoConfiguration;
import org.springframework.boot.webmvc.autoconfigure.error.ErrorMvcAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.security.config.annotation.web.configuration.EnableWebSecurity;
import org.springframework.web.servlet.function.RouterFunction;
import org.springframework.web.servlet.function.RouterFunctions;
import org.springframework.web.servlet.function.ServerResponse;

/** Runs the manual's filter chain on Tomcat, since MockMvc does not forward a failure to {@code /error}. */
class SecurityExampleTests {

    @Test
    void anOutageIsNotAnsweredAsABadToken() throws Exception {
        try (EmbeddedAsobiServer server = EmbeddedAsobiServer.builder().start();
                ConfigurableApplicationContext context = new SpringApplicationBuilder(
                                Service.class, SecurityExample.class)
                        .run(
                                "--spring.config.name=none",
                                "--server.address=127.0.0.1",
                                "--server.port=0",
                                "--asobi.url=" + server.url())) {
            URI route =
                    URI.create("http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port"));
            assertThat(status(route, server.newPlayer().accessToken())).isEqualTo(200);
            assertThat(status(route, "nonsense")).isEqualTo(401);
            String token = server.newPlayer().accessToken();
            server.stop();
            assertThat(status(route, token)).isEqualTo(503);
        }
    }

    private static int status(URI route, String token) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(route)
                .header("Authorization", "Bearer " + token)
                .build();
        return HttpClient.newHttpClient()
                .send(request, BodyHandlers.discarding())
                .statusCode();
    }

    @TestConfiguration(proxyBeanMethods = false)
    @EnableWebSecurity
    @ImportAutoConfiguration({
        AsobiAutoConfiguration.class,
        TomcatServletWebServerAutoConfiguration.class,
        DispatcherServletAutoConfiguration.class,
        WebMvcAutoConfiguration.class,
        ErrorMvcAutoConfiguration.class,
        SecurityFilterAutoConfiguration.class
    })
    static class Service {

        @Bean
        RouterFunction<ServerResponse> route() {
            return RouterFunctions.route()
                    .GET("/", (request) -> ServerResponse.ok().build())
                    .build();
        }
    }
}
