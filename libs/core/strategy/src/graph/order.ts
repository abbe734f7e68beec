/** The names with each after those that it reads, or the first cycle among them, which ends where it began. */
export function orderByDependencies(
  names: Iterable<string>,
  dependencies: (name: string) => string[],
): { kind: 'order'; names: string[] } | { kind: 'cycle'; names: string[] } {
  const ordered = new Set<string>();
  const visit = (name: string, path: string[]): string[] | undefined => {
    if (path.includes(name)) return [...path.slice(path.indexOf(name)), name];
    if (ordered.has(name)) return undefined;
    for (const dependency of dependencies(name)) {
      const cycle = visit(dependency, [...path, name]);
      if (cycle) return cycle;
    }
    ordered.add(name);
    return undefined;
  };
  for (const name of names) {
    const cycle = visit(name, []);
    if (cycle) return { kind: 'cycle', names: cycle };
  }
  return { kind: 'order', names: [...ordered] };
}

export function describeCycle(names: string[]): string {
  return `${names[0]} reads ${names.slice(1).join(', which reads ')}. Break the cycle`;
}
