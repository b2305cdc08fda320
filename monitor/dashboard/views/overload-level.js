const RAISED_SHARE = 0.9; // of the level that alerts

export function overloadLevel(risk, limit) {
  if (risk >= limit) return { word: "High", tone: "warning" };
  return risk >= RAISED_SHARE * limit ? { word: "Raised" } : { word: "Ordinary", tone: "good" };
}
