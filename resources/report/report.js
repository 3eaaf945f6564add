"use strict";

// Reads a picture's values out, for the mouse, a finger or the arrow keys. The page is whole without this.
{
    const make = (name, className, text = "") =>
        Object.assign(document.createElement(name), { className, textContent: text });

    const readout = make("div", "readout");
    const pointer = make("div", "pointer");
    readout.setAttribute("role", "status");
    document.body.append(readout);

    const spotsOf = (plot) =>
        plot.dataset.spots.split("\n\n").map((paragraph) => {
            const [box, place = "", ...lines] = paragraph.split("\n");
            const [x, y, width, height] = box.split(" ").map(Number);
            return { x, y, width, height, place, lines };
        });

    const scaleOf = (plot) => plot.getBoundingClientRect().width / plot.querySelector("svg").viewBox.baseVal.width;

    const hide = () => {
        readout.replaceChildren();
        pointer.remove();
    };

    const show = (plot, spot) => {
        const scale = scaleOf(plot);
        const pixels = (length) => `${length * scale}px`;
        Object.assign(pointer.style, {
            left: pixels(spot.x),
            top: pixels(spot.y),
            width: pixels(spot.width),
            height: pixels(spot.height),
        });
        if (pointer.parentNode !== plot) {
            plot.append(pointer);
        }
        const cells = spot.lines.flatMap((line) => {
            const [name, value] = line.split("\t");
            return [make("span", "name", name), make("span", "value", value)];
        });
        readout.replaceChildren(make("span", "place", spot.place), ...cells);
        placeBeside(pointer.getBoundingClientRect());
    };

    // At the right of the spot, or else at its left, or else beneath or above it.
    const placeBeside = (box) => {
        const gap = 8;
        const { clientWidth, clientHeight } = document.documentElement;
        readout.style.left = "0";
        const { width, height } = readout.getBoundingClientRect();
        let [left, top] = [box.right + gap, box.top];
        if (left + width > clientWidth) {
            left = box.left - gap - width;
        }
        if (left < 0 || box.width > 3 * Math.max(box.height, width)) {
            left = box.left + (box.width - width) / 2;
            top = box.bottom + gap + height > clientHeight ? box.top - gap - height : box.bottom + gap;
        }
        readout.style.left = `${Math.max(Math.min(left, clientWidth - width), 0)}px`;
        readout.style.top = `${Math.max(Math.min(top, clientHeight - height), 0)}px`;
    };

    // Of those that hold the point, the one whose middle is nearest; -1 if none does.
    const spotAt = (spots, x, y) => {
        let [nearest, least] = [-1, Infinity];
        spots.forEach((spot, at) => {
            const [across, down] = [x - spot.x - spot.width / 2, y - spot.y - spot.height / 2];
            const distance = Math.hypot(across, down);
            if (Math.abs(across) <= spot.width / 2 + 0.1 && Math.abs(down) <= spot.height / 2 + 0.1 && distance < least) {
                [nearest, least] = [at, distance];
            }
        });
        return nearest;
    };

    for (const plot of document.querySelectorAll(".plot[data-spots]")) {
        const spots = spotsOf(plot);
        let current = -1;
        const pointAt = (at) => {
            current = at;
            at < 0 ? hide() : show(plot, spots[at]);
        };
        const follow = (event) => {
            const box = plot.getBoundingClientRect();
            const scale = scaleOf(plot);
            pointAt(spotAt(spots, (event.clientX - box.left) / scale, (event.clientY - box.top) / scale));
        };
        plot.setAttribute("aria-description", "The left and right arrow keys read out its values.");
        plot.addEventListener("pointermove", follow);
        plot.addEventListener("pointerdown", follow);
        // A finger leaves as soon as it is lifted.
        plot.addEventListener("pointerleave", (event) => event.pointerType !== "touch" && pointAt(-1));
        plot.addEventListener("blur", () => pointer.parentNode === plot && pointAt(-1));
        plot.addEventListener("keydown", (event) => {
            const last = spots.length - 1;
            const next = {
                ArrowRight: Math.min(current + 1, last),
                ArrowLeft: current < 0 ? last : Math.max(current - 1, 0),
                Home: 0,
                End: last,
                Escape: -1,
            }[event.key];
            if (next !== undefined && !event.altKey && !event.ctrlKey && !event.metaKey) {
                event.preventDefault();
                pointAt(next);
            }
        });
    }
    addEventListener("scroll", () => pointer.isConnected && placeBeside(pointer.getBoundingClientRect()), true);

    // For the head of each printed page.
    const marks = document.querySelector(".marks");
    if (marks) {
        document.documentElement.style.setProperty("--marks", JSON.stringify(marks.textContent.replace(/\s+/g, " ")));
    }
}
