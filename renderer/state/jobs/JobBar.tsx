import { Square } from 'lucide-react';
import { Button } from '../../ui';
import styles from './jobs.module.css';
import { cancelJob, useJobs, type JobKind } from './store';

/** The progress of long work, with the way to stop it. `banner` is for its place across the window. */
export function JobBar({ kind, banner }: { kind: JobKind; banner?: boolean }) {
  const job = useJobs((jobs) => jobs[kind]);
  if (!job) return null;
  return (
    <div className={styles.job} data-banner={banner}>
      <span role="status">{job.title}</span>
      <progress aria-label={job.title} value={job.progress} />
      <Button size="small" icon={Square} onClick={() => cancelJob(kind)}>
        Cancel
      </Button>
    </div>
  );
}
