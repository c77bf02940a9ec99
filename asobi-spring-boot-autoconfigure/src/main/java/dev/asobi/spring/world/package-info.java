/** What a client knows of its world: the view, changes to entities, and prediction. */
@NullMarked
package dev.asobi.spring.world;

import org.jspecify.annotations.NullMarked;
