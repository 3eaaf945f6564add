#pragma once

#include "core/query/viewpoint.h"
#include "core/report/material.h"

// Compare's figures as pictures. None is made where there is nothing to draw.
namespace fg {

/// Every candidate's lines over time, in this part of it or in all.
Plots plotsOf(const Material& material, const MatchedSet& set, const Lens& lens = {}, std::optional<Band> time = {});

/// `shows` is "tail", "throughput" or "stall". The set gives the requirements that are drawn.
std::optional<doc::Picture> overTime(const Material& material, const MatchedSet& set, const Plots& plots,
                                     std::string_view shows);
std::optional<doc::Picture> percentilePicture(std::vector<Series> series, const std::string& operation);
std::optional<doc::Picture> repeatsPicture(const Material& material, const Matchup& matchup);
/// Of a metric per node, as scalingOf() gives it.
std::optional<doc::Picture> scalingPicture(std::vector<Series> series, const Plots& plots);
std::optional<doc::Picture> loadPicture(const SweepView& sweep);
std::optional<doc::Picture> busyPicture(const SearchView& search);

} // namespace fg
