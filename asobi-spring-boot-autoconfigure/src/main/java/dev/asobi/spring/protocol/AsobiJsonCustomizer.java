package dev.asobi.spring.protocol;

import tools.jackson.databind.json.JsonMapper;

/**
 * A bean that changes how the game's own types are read and written. The library's records have a mapper of their own,
 * which nothing can change.
 */
@FunctionalInterface
public interface AsobiJsonCustomizer {

    /**
     * Customizes the mapper.
     *
     * @param builder a builder that has the application's Jackson modules and snake_case names
     */
    void customize(JsonMapper.Builder builder);
}
