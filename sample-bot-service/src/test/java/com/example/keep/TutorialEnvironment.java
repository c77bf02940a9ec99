package com.example.keep;

import java.util.Map;
import org.springframework.boot.EnvironmentPostProcessor;
import org.springframework.boot.SpringApplication;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;

/** Hides the sample's settings and its Spring Security from the tutorial's application, which has neither. */
@Order(Ordered.HIGHEST_PRECEDENCE)
class TutorialEnvironment implements EnvironmentPostProcessor {

    private static final String SECURITY = String.join(
            ",",
            "org.springframework.boot.security.autoconfigure.web.servlet.ServletWebSecurityAutoConfiguration",
            "org.springframework.boot.security.autoconfigure.web.servlet.SecurityFilterAutoConfiguration",
            "org.springframework.boot.security.autoconfigure.actuate.web.servlet.ManagementWebSecurityAutoConfiguration");

    @Override
    public void postProcessEnvironment(ConfigurableEnvironment environment, SpringApplication application) {
        if (application.getAllSources().contains(KeepApplication.class)) {
            Map<String, Object> properties =
                    Map.of("spring.config.location", "classpath:tutorial/", "spring.autoconfigure.exclude", SECURITY);
            environment.getPropertySources().addLast(new MapPropertySource("tutorial", properties));
        }
    }
}
