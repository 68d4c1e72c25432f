import type { Schemas } from './types';

/** The server answered, and said no. Any other error means that the outcome is unknown. */
export class Refusal extends Error {
  constructor(readonly problem: Pick<Schemas['Problem'], 'status' | 'code' | 'detail' | 'errors'>) {
    super(problem.detail);
  }
}

export async function throwIfRefused(response: Response): Promise<Response> {
  if (response.ok) return response;
  // A proxy's error page says nothing of what the server did.
  if (!response.headers.get('content-type')?.includes('problem+json'))
    throw new Error(`HTTP ${response.status}`);
  throw new Refusal(await response.json());
}

export function isRefusal(error: unknown, status: number): error is Refusal {
  return error instanceof Refusal && error.problem.status === status;
}
