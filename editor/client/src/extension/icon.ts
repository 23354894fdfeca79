const SIZE = 32;

/** Draws the toolbar's icon: blue while visits are being recorded, and grey while paused. */
export function showIcon(paused: boolean): void {
  const pen = new OffscreenCanvas(SIZE, SIZE).getContext("2d") as OffscreenCanvasRenderingContext2D;
  pen.fillStyle = paused ? "#8a867e" : "#25608f";
  pen.roundRect(1, 1, SIZE - 2, SIZE - 2, 7);
  pen.fill();
  pen.fillStyle = "#fff";
  pen.fill(new Path2D(paused ? "M10 8h4v16h-4zM18 8h4v16h-4z" : "M8 8h16v4h-6v12h-4V12H8z"));
  void chrome.action.setIcon({ imageData: pen.getImageData(0, 0, SIZE, SIZE) });
  void chrome.action.setTitle({ title: `TablaCognita Companion${paused ? " (paused)" : ""}` });
}
