/** Wallets, the store, the inventory and in-app purchases. */
@NullMarked
package dev.asobi.spring.http.economy;

import org.jspecify.annotations.NullMarked;
