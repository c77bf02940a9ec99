package dev.asobi.spring.navigation.internal;

/** An area, in the game's units. */
public record Rectangle(double minX, double minY, double maxX, double maxY) {

    Rectangle union(Rectangle other) {
        return new Rectangle(
                Math.min(this.minX, other.minX),
                Math.min(this.minY, other.minY),
                Math.max(this.maxX, other.maxX),
                Math.max(this.maxY, other.maxY));
    }
}
