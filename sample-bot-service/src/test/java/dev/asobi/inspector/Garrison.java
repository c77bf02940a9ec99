package dev.asobi.inspector;

import dev.asobi.spring.listener.AsobiBot;
import dev.asobi.spring.listener.AsobiBotConfig;
import dev.asobi.spring.listener.AsobiRoutine;
import dev.asobi.spring.routine.Locomotion;
import dev.asobi.spring.routine.Routine;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import java.util.Map;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.util.StringUtils;

/** The application of docs/inspector.md: three guards, of whom the one whose post lies to the north cannot move. */
@SpringBootConfiguration(proxyBeanMethods = false)
@EnableAutoConfiguration
@Import(Garrison.Guard.class)
class Garrison {

    static final String CONFIG = "spring.config.name=garrison";

    /** Starts it on a free port, in the virtual time of a server. */
    static ConfigurableApplicationContext start(EmbeddedAsobiServer server, String... properties) {
        return start(Garrison.class, server, properties);
    }

    /** Starts other beans with its settings. */
    static ConfigurableApplicationContext start(Class<?> beans, EmbeddedAsobiServer server, String... properties) {
        return new SpringApplicationBuilder(beans)
                .initializers((context) -> server.clientBeans().forEach(context.getBeanFactory()::registerSingleton))
                .properties(StringUtils.concatenateStringArrays(
                        new String[] {CONFIG, "asobi.url=" + server.url()}, properties))
                .run();
    }

    @Bean
    Locomotion locomotion() {
        return (self, x, y) -> Map.of("dx", limit(x - self.x()), "dz", limit(y - self.y()));
    }

    static double limit(double distance) {
        return Math.max(-5, Math.min(5, distance));
    }

    record Post(double x, double y) {}

    @AsobiBot("guards")
    static class Guard {

        @AsobiRoutine
        void patrol(Routine r, @AsobiBotConfig Post post) {
            while (true) {
                r.moveTo(post.x(), post.y());
                r.moveTo(300, 300);
            }
        }
    }
}
