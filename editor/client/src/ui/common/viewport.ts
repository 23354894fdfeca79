/** The bottom of the part of the page that can be seen, which a phone's keyboard may cover. */
export function visibleBottom(): number {
  return visualViewport ? visualViewport.offsetTop + visualViewport.height : innerHeight;
}
