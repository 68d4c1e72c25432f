import type { components, paths } from '#openapi';

export type Schemas = components['schemas'];

type Json<Content> = Content extends { content: { 'application/json': infer Body } } ? Body : never;

export type ReadPath = {
  [Path in keyof paths]: paths[Path] extends { get: object } ? Path : never;
}[keyof paths];
export type Params<Path extends ReadPath> = paths[Path]['get']['parameters'];
export type Answer<Path extends ReadPath> = Json<paths[Path]['get']['responses'][200]>;

export type ListPath = {
  [Path in ReadPath]: Answer<Path> extends { nextCursor: string | null } ? Path : never;
}[ReadPath];
export type Item<Path extends ReadPath> = Answer<Path> extends { items: (infer Row)[] } ? Row : never;
