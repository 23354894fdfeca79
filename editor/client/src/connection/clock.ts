/** The server's clock, against which deadlines are set. This computer's own may be wrong by hours. */
export class ServerClock {
  private wallOffset = 0;
  private steadyOffset = 0;
  private askedAt: Array<[wall: number, steady: number]> = [];

  /** Call on sending a frame that the server answers with its time. */
  asked(): void {
    this.askedAt.push([Date.now(), performance.now()]);
  }

  /**
   * Takes the server's time to be that of our request, since the answer may have waited in a frozen tab. The estimate
   * is then never behind the server, so a call can expire early but never late.
   */
  answered(serverTime: number): void {
    const [wall, steady] = this.askedAt.shift() ?? [Date.now(), performance.now()];
    this.wallOffset = serverTime - wall;
    this.steadyOffset = serverTime - steady;
  }

  reset(): void {
    this.askedAt = [];
  }

  /** The steady clock stops while the computer sleeps, and the wall clock can be set back: the later is safe. */
  now(): number {
    return Math.max(Date.now() + this.wallOffset, performance.now() + this.steadyOffset);
  }
}
