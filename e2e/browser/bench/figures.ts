function quantile(values: number[], fraction: number): number {
  return values.toSorted((a, b) => a - b)[Math.round((values.length - 1) * fraction)];
}

export const median = (values: number[]) => quantile(values, 0.5);

/** Writes timings as their median and quartiles. */
export function summary(times: number[]): string {
  const [low, middle, high] = [0.25, 0.5, 0.75].map((fraction) => quantile(times, fraction).toFixed(0));
  return `${middle} ms (quartiles ${low} to ${high}, n = ${times.length})`;
}
