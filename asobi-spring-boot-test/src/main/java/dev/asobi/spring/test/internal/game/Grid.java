package dev.asobi.spring.test.internal.game;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The geometry of a world: {@code size} by {@code size} square zones, of which a player hears those nearby. */
public record Grid(int size, int zoneSize, int viewRadius) {

    /** How far past its border a zone keeps an entity, as a fraction of its width. */
    private static final double MARGIN = 0.15;

    public Stream<Coords> all() {
        return IntStream.range(0, this.size)
                .boxed()
                .flatMap((x) -> IntStream.range(0, this.size).mapToObj((y) -> new Coords(x, y)));
    }

    /** The zone for an entity's position. One outside the world belongs to the nearest. */
    public Coords zoneOf(JsonNode entity) {
        return new Coords(index(Spatial.x(entity)), index(Spatial.y(entity)));
    }

    /** The zones that a player in this one hears. */
    public List<Coords> view(Coords centre) {
        return around(centre, this.viewRadius);
    }

    public List<Coords> neighbours(Coords centre) {
        List<Coords> neighbours = around(centre, 1);
        neighbours.remove(centre);
        return neighbours;
    }

    public boolean hasLeft(Coords zone, JsonNode entity) {
        if (!Spatial.hasPosition(entity) || zoneOf(entity).equals(zone)) {
            return false;
        }
        return isPast(Spatial.x(entity), zone.x()) || isPast(Spatial.y(entity), zone.y());
    }

    /** Whether an entity is nearer to its zone's edge than this fraction of the zone's width. */
    public boolean isInBand(Coords zone, JsonNode entity, double band) {
        return Spatial.hasPosition(entity)
                && Math.min(depth(Spatial.x(entity), zone.x()), depth(Spatial.y(entity), zone.y()))
                        < band * this.zoneSize;
    }

    /** A copy of an entity, put back inside a zone. */
    public ObjectNode confine(Coords zone, ObjectNode entity) {
        ObjectNode confined = entity.deepCopy();
        confine(confined, "x", zone.x());
        confine(confined, "y", zone.y());
        return confined;
    }

    private void confine(ObjectNode entity, String axis, int index) {
        double position = entity.path(axis).doubleValue();
        double inside = Math.max(edge(index), Math.min(edge(index + 1) - 1e-6, position));
        if (inside != position) {
            entity.put(axis, inside);
        }
    }

    private List<Coords> around(Coords centre, long radius) {
        List<Coords> zones = new ArrayList<>();
        for (int x = clamp(centre.x() - radius); x <= clamp(centre.x() + radius); x++) {
            for (int y = clamp(centre.y() - radius); y <= clamp(centre.y() + radius); y++) {
                zones.add(new Coords(x, y));
            }
        }
        return zones;
    }

    private boolean isPast(double position, int index) {
        double margin = MARGIN * this.zoneSize;
        return position < edge(index) - margin || position >= edge(index + 1) + margin;
    }

    private double depth(double position, int index) {
        return Math.min(position - edge(index), edge(index + 1) - position);
    }

    private double edge(int index) {
        return (double) index * this.zoneSize;
    }

    private int index(double position) {
        return clamp((long) position / this.zoneSize);
    }

    private int clamp(long index) {
        return (int) Math.max(0, Math.min(this.size - 1, index));
    }
}
