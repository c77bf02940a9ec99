package dev.asobi.spring.client.internal;

import java.time.Duration;

/**
 * How clients behave.
 *
 * @param maxLaneSize in bytes
 * @param maxTotalLaneSize in bytes
 * @param maxViewSize in bytes
 * @param maxAckLag how long input may go unacknowledged, or a lane stay stuck, before a client is not ready
 * @param joinsPerMinute zero for no limit
 * @param paceResyncs whether to keep to the server's limit for each player
 */
public record ClientSettings(
        int laneCapacity,
        int maxLaneSize,
        long maxTotalLaneSize,
        int maxViewSize,
        Duration maxAckLag,
        int joinsPerMinute,
        boolean paceResyncs,
        int recorderFrames,
        int recorderMaxSize) {}
