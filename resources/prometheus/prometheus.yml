# For `feedgauge run PLAN --metrics 9464` on the same machine:
#   prometheus --config.file=resources/prometheus/prometheus.yml --web.listen-address=127.0.0.1:9090
# To use a Prometheus that you already have, copy the job and name the rules there.
rule_files:
  - rules.yml

scrape_configs:
  - job_name: feedgauge
    scrape_interval: 1s
    static_configs:
      - targets: ["127.0.0.1:9464"]
