package dev.asobi.spring.http.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.support.TestClock;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.mock.http.client.MockClientHttpRequest;
import org.springframework.mock.http.client.MockClientHttpResponse;

class CookiesTests {

    private final TestClock clock = new TestClock();

    private final Cookies cookies = new Cookies(this.clock);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            node=a                                         | 86400 | node=a
            node=a; Max-Age=60                             | 59    | node=a
            node=a; Max-Age=60                             | 60    |
            node=a; Max-Age=0                              | 0     |
            node=a; Max-Age=9223372036854775807            | 60    | node=a
            node=a; Expires=Thu, 01 Jan 1970 00:00:00 GMT  | 0     |
            node="a"; Path=/ws                             | 0     | node="a"
            node=a; Path=/w                                | 0     |
            node=a; Path=/api                              | 0     |
            node=é                                         | 0     |
            no cookie                                      | 0     |
            """)
    void aCookieIsSentWhileItLasts(String header, long secondsLater, String sent) {
        this.cookies.keep(header);
        this.clock.advance(Duration.ofSeconds(secondsLater));
        assertThat(sent()).isEqualTo(sent);
    }

    @ParameterizedTest
    @CsvSource({"429, node=a", "403,", "503,"})
    void onlyARefusalForRateLeavesTheCookiesOfAnUpgrade(int status, String sent) {
        this.cookies.keep("node=a");
        this.cookies.upgradeRefused(status, HttpHeaders.EMPTY);
        assertThat(sent()).isEqualTo(sent);
    }

    @ParameterizedTest
    @CsvSource({
        "200, text/html, node=a",
        "401, application/json, node=a",
        "401, , node=a",
        "404, text/html, node=a",
        "429, text/html, node=a",
        "403, text/html,",
        "502, application/json,"
    })
    void onlyABalancersRefusalDropsTheCookiesOfACall(int status, String type, String sent) throws IOException {
        this.cookies.keep("node=a");
        MockClientHttpResponse response = new MockClientHttpResponse(new byte[0], status);
        if (type != null) {
            response.getHeaders().set(HttpHeaders.CONTENT_TYPE, type);
        }
        this.cookies.intercept(
                new MockClientHttpRequest(HttpMethod.GET, "/api"), new byte[0], (request, body) -> response);
        assertThat(sent()).isEqualTo(sent);
    }

    private String sent() {
        HttpHeaders headers = new HttpHeaders();
        this.cookies.addTo(headers, URI.create("ws://game/ws"));
        return headers.getFirst(HttpHeaders.COOKIE);
    }
}
