package dev.asobi.spring.protocol;

import java.util.List;

/** {@code match.list}: the listed live matches. */
public record MatchList(List<MatchInfo> matches) {}
