package dev.asobi.spring.docs;

import dev.asobi.spring.test.EmbeddedAsobiServer;

/** The examples of docs/embedded-server.md that are not part of a test. */
final class EmbeddedServerExamples {

    private EmbeddedServerExamples() {}

    static void refuseThreeLogins(EmbeddedAsobiServer server) {
        server.stub("POST", "/api/v1/auth/login")
                .status(429)
                .header("retry-after", "2")
                .times(3);
    }
}
