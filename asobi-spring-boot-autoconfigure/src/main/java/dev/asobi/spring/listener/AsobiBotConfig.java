package dev.asobi.spring.listener;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a parameter that takes the {@code config} of the bot's fleet, with the bot's own from the {@code bots} list on
 * top. As between two property sources, maps merge key by key and a list is replaced whole. It works on the
 * constructor of an {@link AsobiBot}, and on the routines, listeners and schedules of a fleet's bots.
 *
 * <p>The value is bound as {@code @ConfigurationProperties} would be, and checked by the application's validator,
 * before the bot connects. A parameter that is {@code @Nullable} gets {@code null} for a bot with no {@code config}.
 *
 * <p>Several types can each read a part of one {@code config}. Constraints such as {@code @Min} apply once the
 * application has {@code spring-boot-starter-validation}. Start-up fails and names the property if a value is
 * wrong, if no type reads one of the keys, or if a record in {@code @NullMarked} code lacks a component. It also
 * fails if a bot has no {@code config} and the parameter is not {@code @Nullable}.
 */
@Target(ElementType.PARAMETER)
@Retention(RetentionPolicy.RUNTIME)
@Documented
public @interface AsobiBotConfig {}
