// The areas of an image map have no boxes: they are shapes on the image that uses the map (HTML, "Image maps").

import { safeDom } from "./safe-dom.js";

/** @import { Point } from "../../shared/protocol.js" */

/** The rendered image that an area lies on. @param {Element} area */
export function imageOfArea(area) {
  const map = area.closest("map");
  const images = /** @type {NodeListOf<HTMLImageElement>} */ (safeDom.root(area).querySelectorAll("img[usemap]"));
  return [...images].find((image) => map && mapOf(image) === map && safeDom.rendered(image));
}

/** @param {HTMLImageElement} image */
function mapOf(image) {
  const name = image.useMap.slice(1);
  return [...safeDom.root(image).querySelectorAll("map")].find((map) => map.name === name || map.id === name);
}

/** An area's outline in the viewport. A circle's is a polygon inside it.
 * @param {HTMLAreaElement} area @param {HTMLImageElement} image @returns {Point[]} */
function outlineOn(area, image) {
  const box = safeDom.rect(image);
  const numbers = (area.coords.match(/-?[\d.]+/g) ?? []).map(Number);
  const shape = area.shape.toLowerCase();
  const [a = 0, b = 0, c = 0, d = 0] = shape === "default" ? [0, 0, image.width, image.height] : numbers;
  let coordinates = [a, b, c, b, c, d, a, d];
  if (shape.startsWith("poly")) coordinates = numbers;
  else if (shape.startsWith("circ")) {
    const angles = Array.from({ length: 24 }, (_, step) => (step * Math.PI) / 12);
    coordinates = angles.flatMap((angle) => [a + c * Math.cos(angle), b + c * Math.sin(angle)]);
  }
  const scale = box.width / image.offsetWidth || 1;
  const { paddingLeft, paddingTop } = getComputedStyle(image);
  const [left, top] = [
    image.clientLeft + Number.parseFloat(paddingLeft),
    image.clientTop + Number.parseFloat(paddingTop),
  ];
  return Array.from({ length: coordinates.length >> 1 }, (_, index) => ({
    x: box.left + (left + (coordinates[index * 2] ?? 0)) * scale,
    y: box.top + (top + (coordinates[index * 2 + 1] ?? 0)) * scale,
  }));
}

/** @param {HTMLAreaElement} area @returns {Point[]} none if no image shows it */
export function outlineOfArea(area) {
  const image = imageOfArea(area);
  return image ? outlineOn(area, image) : [];
}

/** By the even-odd rule. @param {Point[]} outline @param {Point} point */
function encloses(outline, { x, y }) {
  const crossings = outline.filter((to, index) => {
    const from = /** @type {Point} */ (outline.at(index - 1));
    return from.y > y !== to.y > y && x < from.x + ((y - from.y) * (to.x - from.x)) / (to.y - from.y);
  });
  return crossings.length % 2 === 1;
}

/** @param {HTMLImageElement} image @param {Point} point */
export function areaAtPoint(image, point) {
  return [...(mapOf(image)?.querySelectorAll("area") ?? [])].find((area) => encloses(outlineOn(area, image), point));
}
