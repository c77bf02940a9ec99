package dev.asobi.spring.load;

/**
 * The load run that {@code asobi.load} describes, for a test to start. Implemented by the library only.
 *
 * <p>A run needs {@code org.hdrhistogram:HdrHistogram}, which {@code spring-boot-starter-actuator} brings. An unknown
 * property under {@code asobi.load}, a threshold that cannot be read, a fleet that is not configured and a folder that
 * cannot be written all fail at start-up, before any load is sent. A run that ignored a misspelt threshold would pass.
 *
 * <p>The fleet starts empty, whatever its own {@code size} says. In each stage it grows or shrinks evenly to
 * {@code size} during the ramp, and then stays at that size for the hold, which is the part that is measured. Both are
 * whole seconds. A threshold is a limit that must hold in every stage. The application's other fleets play on, but are
 * not measured.
 *
 * <p>Good figures mean nothing if the load was not sent, and bad ones may be the fault of the generator, which is the
 * process that runs the bots. A stage does not pass if any of these happens during its hold, and the report says which
 * it was:
 *
 * <ul>
 *   <li>The generator used over 85% of its CPU, or stood still for over 2% of the time. Give it more cores or memory,
 *       or add machines.
 *   <li>Over 1% of the bots were still waiting for the address's rate limits. Raise those limits, or lengthen the ramp.
 *   <li>The run was interrupted, or the application was not ready by {@code start-at} and missed part of the hold. Run
 *       it again.
 *   <li>The bots skipped over 5% of their beats, or {@code lane-delay.p95} was over 250 ms. Find the bot code that
 *       blocks, or give the generator more cores.
 *   <li>Under 95% of the bots were ready, and no threshold limits {@code ready}. Look at the report's refusals.
 *   <li>A bot's code failed, also in the ramp, and no threshold limits {@code bot-failures}. Fix the method that the
 *       report names.
 * </ul>
 *
 * <p>In the first three cases, a breach of a threshold does not count either.
 *
 * <p>{@code asobi.load.merge} merges the reports of several shards. The merge calls no server. It adds the shards'
 * histograms, so its percentiles are those of one run over all the samples. It writes the report to the folder that it
 * read, and its exit code is the verdict of the whole run. A missing shard, or one that ran another plan, is refused by
 * name.
 *
 * <p>With {@code stop-on-failure}, each shard stops by its own figures, and the merge keeps only the stages that every
 * shard reached.
 */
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
