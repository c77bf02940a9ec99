package dev.asobi.spring.load;

/** The load run that {@code asobi.load} describes, for a test to start. Implemented by the library only. */
public interface AsobiLoad {

    /**
     * Takes the fleet through the stages, writes the report, and empties the fleet again. It blocks until then. An
     * interrupt, or the closing of the application, ends the run early. With {@code asobi.load.merge} it merges the
     * shards' reports instead.
     *
     * @return what the run found
     * @throws IllegalStateException if a run is already under way
     */
    LoadResult run();
}
