package dev.asobi.spring.docs;

import dev.asobi.spring.client.AsobiFrameTap;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.context.annotation.Bean;

/** The examples of docs/configuration.md. */
class ConfigurationExamples {

    private static final Log log = LogFactory.getLog(ConfigurationExamples.class);

    @Bean
    AsobiFrameTap wireLog() {
        return (event) -> log.debug(event + " " + event.text());
    }
}
