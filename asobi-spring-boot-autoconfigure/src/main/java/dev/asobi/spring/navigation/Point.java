package dev.asobi.spring.navigation;

/** A position, in the game's units. */
public record Point(double x, double y) {

    /** Returns the length of the straight line to another point. */
    public double distanceTo(Point other) {
        double dx = other.x - this.x;
        double dy = other.y - this.y;
        return Math.sqrt(dx * dx + dy * dy);
    }
}
